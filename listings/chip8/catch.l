smalpy 0.2.0                    catch.asm                    12:00:00  Page  1
                                                             Sat Jan  2 2027

                     1  ; Catch the falling stars.   smalpy: target=chip8
                     2  ; Keys 4 and 6 move the tray; on a PC's keyboard they are Q and E.
                     3  ; Three misses end the game.
                     4  ;
                     5  ; V0, V1: the tray    V2, V3: the star    V4: the score
                     6  ; V5: lives    V6, V7: scratch
                     7
200  00 E0           8  game    CLS
202  60 1C           9          LD V0, 28
204  61 1E          10          LD V1, 30
206  64 00          11          LD V4, 0
208  65 03          12          LD V5, 3
20A  A2 8E          13          LD I, #tray
20C  D0 12          14          DRW V0, V1, 2
20E  22 70          15          CALL #score
210  C2 1F          16  drop    RND V2, 31
212  72 0F          17          ADD V2, 15
214  63 00          18          LD V3, 0
216  A2 90          19          LD I, #star
218  D2 33          20          DRW V2, V3, 3
                    21
21A  66 04          22  frame   LD V6, 4                ; A frame lasts four ticks of the timer.
21C  F6 15          23          LD DT, V6
21E  67 00          24          LD V7, 0                ; This will be how far the tray moves.
220  66 04          25          LD V6, 4
222  E6 A1          26          SKNP V6
224  67 FE          27          LD V7, 254
226  66 06          28          LD V6, 6
228  E6 A1          29          SKNP V6
22A  67 02          30          LD V7, 2
22C  37 00          31          SE V7, 0
22E  22 5E          32          CALL #slide
230  A2 90          33          LD I, #star             ; Drawing a sprite again rubs it out.
232  D2 33          34          DRW V2, V3, 3
234  73 01          35          ADD V3, 1
236  D2 33          36          DRW V2, V3, 3
238  3F 00          37          SE VF, 0                ; VF says whether the star hit something.
23A  12 48          38          JP #caught
23C  43 1E          39          SNE V3, 30
23E  12 52          40          JP #missed
240  F6 07          41  wait    LD V6, DT
242  36 00          42          SE V6, 0
244  12 40          43          JP #wait
246  12 1A          44          JP #frame
                    45
248  D2 33          46  caught  DRW V2, V3, 3
24A  22 70          47          CALL #score
24C  74 01          48          ADD V4, 1
24E  22 70          49          CALL #score
250  12 10          50          JP #drop
                    51
252  D2 33          52  missed  DRW V2, V3, 3
254  75 FF          53          ADD V5, 255
256  35 00          54          SE V5, 0
258  12 10          55          JP #drop
25A  F6 0A          56          LD V6, K                ; Any key starts a new game.
smalpy 0.2.0                    catch.asm                    12:00:00  Page  2
                                                             Sat Jan  2 2027

25C  12 00          57          JP #game
                    58
                    59  ; Move the tray by V7, unless that would take it off the screen.
25E  87 04          60  slide   ADD V7, V0
260  37 FE          61          SE V7, 254
262  47 3A          62          SNE V7, 58
264  00 EE          63          RET
266  A2 8E          64          LD I, #tray
268  D0 12          65          DRW V0, V1, 2
26A  80 70          66          LD V0, V7
26C  D0 12          67          DRW V0, V1, 2
26E  00 EE          68          RET
                    69
                    70  ; Draw the score in decimal, or rub it out. Loading its digits needs V0 to V2.
270  A2 96          71  score   LD I, #saved
272  F2 55          72          LD [I], V2
274  A2 93          73          LD I, #digits
276  F4 33          74          LD B, V4
278  F2 65          75          LD V2, [I]
27A  66 01          76          LD V6, 1
27C  67 01          77          LD V7, 1
27E  F1 29          78          LD F, V1
280  D6 75          79          DRW V6, V7, 5
282  66 06          80          LD V6, 6
284  F2 29          81          LD F, V2
286  D6 75          82          DRW V6, V7, 5
288  A2 96          83          LD I, #saved
28A  F2 65          84          LD V2, [I]
28C  00 EE          85          RET
                    86
28E  81 FF          87  tray    db $81 $FF
290  40 E0 40       88  star    db $40 $E0 $40
293  00 00 00       89  digits  db 0 0 0
296  00 00 00       90  saved   db 0 0 0
                    no errors
