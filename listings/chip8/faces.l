smalpy 0.2.0                    faces.asm                    12:00:00  Page  1
                                                             Sat Jan  2 2027

                     1  ; Two faces, in silica's syntax.   smalpy: target=chip8
                     2          USE "sprites.inc"
                     3
200  60 14 61 0C     4          SHOW 20, 12, #smile, 5
204  A2 12 D0 15
208  60 24 61 0C     5          SHOW 36, 12, #frown, 5
20C  A2 17 D0 15
210  12 10           6  idle    JP #idle
                     7
212  24 24 00 81     8  smile   db $24 $24 $00 $81 $7E
216  7E
217  24 24 00 7E     9  frown   db $24 $24 $00 $7E $81
21B  81
                    no errors
