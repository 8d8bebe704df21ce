smalpy 0.1.0                    catch.asm                    12:00:00  Page  1
                                                             Sat Jan  2 2027

                     1  ; Catch the falling stars.   smalpy: target=chip8
                     2  ; Keys 4 and 6 move the tray; on a PC's keyboard they are Q and E. Three misses end the game.
                     3  ;
                     4  ; V0, V1: the tray    V2, V3: the star    V4: the score    V5: lives    V6, V7: scratch
                     5
200  00 E0           6  game    CLS
202  60 1C           7          LD V0, 28
204  61 1E           8          LD V1, 30
206  64 00           9          LD V4, 0
208  65 03          10          LD V5, 3
20A  A2 8E          11          LD I, #tray
20C  D0 12          12          DRW V0, V1, 2
20E  22 70          13          CALL #score
210  C2 1F          14  drop    RND V2, 31
212  72 0F          15          ADD V2, 15
214  63 00          16          LD V3, 0
216  A2 90          17          LD I, #star
218  D2 33          18          DRW V2, V3, 3
                    19
21A  66 04          20  frame   LD V6, 4                ; A frame lasts four ticks of the timer.
21C  F6 15          21          LD DT, V6
21E  67 00          22          LD V7, 0                ; This will be how far the tray moves.
220  66 04          23          LD V6, 4
222  E6 A1          24          SKNP V6
224  67 FE          25          LD V7, 254
226  66 06          26          LD V6, 6
228  E6 A1          27          SKNP V6
22A  67 02          28          LD V7, 2
22C  37 00          29          SE V7, 0
22E  22 5E          30          CALL #slide
230  A2 90          31          LD I, #star             ; Drawing a sprite again rubs it out.
232  D2 33          32          DRW V2, V3, 3
234  73 01          33          ADD V3, 1
236  D2 33          34          DRW V2, V3, 3
238  3F 00          35          SE VF, 0                ; VF says whether the star hit something.
23A  12 48          36          JP #caught
23C  43 1E          37          SNE V3, 30
23E  12 52          38          JP #missed
240  F6 07          39  wait    LD V6, DT
242  36 00          40          SE V6, 0
244  12 40          41          JP #wait
246  12 1A          42          JP #frame
                    43
248  D2 33          44  caught  DRW V2, V3, 3
24A  22 70          45          CALL #score
24C  74 01          46          ADD V4, 1
24E  22 70          47          CALL #score
250  12 10          48          JP #drop
                    49
252  D2 33          50  missed  DRW V2, V3, 3
254  75 FF          51          ADD V5, 255
256  35 00          52          SE V5, 0
258  12 10          53          JP #drop
25A  F6 0A          54          LD V6, K                ; Any key starts a new game.
25C  12 00          55          JP #game
                    56
smalpy 0.1.0                    catch.asm                    12:00:00  Page  2
                                                             Sat Jan  2 2027

                    57  ; Move the tray by V7, unless that would take it off the screen.
25E  87 04          58  slide   ADD V7, V0
260  37 FE          59          SE V7, 254
262  47 3A          60          SNE V7, 58
264  00 EE          61          RET
266  A2 8E          62          LD I, #tray
268  D0 12          63          DRW V0, V1, 2
26A  80 70          64          LD V0, V7
26C  D0 12          65          DRW V0, V1, 2
26E  00 EE          66          RET
                    67
                    68  ; Draw the score in decimal, or rub it out. Loading its digits needs V0 to V2.
270  A2 96          69  score   LD I, #saved
272  F2 55          70          LD [I], V2
274  A2 93          71          LD I, #digits
276  F4 33          72          LD B, V4
278  F2 65          73          LD V2, [I]
27A  66 01          74          LD V6, 1
27C  67 01          75          LD V7, 1
27E  F1 29          76          LD F, V1
280  D6 75          77          DRW V6, V7, 5
282  66 06          78          LD V6, 6
284  F2 29          79          LD F, V2
286  D6 75          80          DRW V6, V7, 5
288  A2 96          81          LD I, #saved
28A  F2 65          82          LD V2, [I]
28C  00 EE          83          RET
                    84
28E  81 FF          85  tray    db $81 $FF
290  40 E0 40       86  star    db $40 $E0 $40
293  00 00 00       87  digits  db 0 0 0
296  00 00 00       88  saved   db 0 0 0
                    no errors
