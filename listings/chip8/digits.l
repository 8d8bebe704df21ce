smalpy 0.2.0                    digits.asm                   12:00:00  Page  1
                                                             Sat Jan  2 2027

                     1  ; The built-in digits in a row, in Chipper's syntax.   smalpy: target=chip8-chipper
                     2          OPTION BINARY
                     3
006 =                4  PITCH   =    6
00A =                5  COUNT   =    10
                     6
200  60 00           7          LD   V0, 0              ; the digit
202  61 02           8          LD   V1, 2              ; its column
204  62 0A           9          LD   V2, 10
206  F0 29          10  Next:   LD   F, V0
208  D1 25          11          DRW  V1, V2, 5
20A  71 06          12          ADD  V1, PITCH
20C  70 01          13          ADD  V0, 1
20E  30 0A          14          SE   V0, COUNT
210  12 06          15          JP   Next
                    16
212  61 1C          17          LD   V1, 28
214  62 12          18          LD   V2, 18
216  A2 1C          19          LD   I, Arrow
218  D1 23          20          DRW  V1, V2, 3
21A  12 1A          21          JP   ?
                    22
21C  10 38 7C       23  Arrow:  DB   $...1...., $..111..., $.11111..
                    no errors
