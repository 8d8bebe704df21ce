smalpy 0.2.0                    snake.asm                    12:00:00  Page  1
                                                             Sat Jan  2 2027

                            1  ; Snake, in the VGA's mode 13h.   smalpy: target=8088
                            2  ; The arrow keys steer, and Escape ends the game.
                            3  ; A square is known by its offset in video memory.
                            4          org     100h
                            5
0140 =                      6  WIDTH   equ     320
0008 =                      7  SIDE    equ     8                       ; of a square, in pixels
0A00 =                      8  DOWN    equ     WIDTH * SIDE
0009 =                      9  WALL    equ     9                       ; These three are colours.
000A =                     10  SNAKE   equ     10
000C =                     11  FOOD    equ     12
                           12
0100  B8 13 00             13  start:  mov     ax, 13h
0103  CD 10                14          int     10h
0105  B8 00 A0             15          mov     ax, 0A000h
0108  8E C0                16          mov     es, ax
010A  B0 09                17          mov     al, WALL
010C  31 FF                18          xor     di, di
010E  E8 D6 00             19  walls:  call    square                  ; The top and bottom, then the sides.
0111  81 C7 00 F0          20          add     di, 24 * DOWN
0115  E8 CF 00             21          call    square
0118  81 EF F8 EF          22          sub     di, 24 * DOWN - SIDE
011C  81 FF 40 01          23          cmp     di, WIDTH
0120  72 EC                24          jb      walls
0122  BF 00 0A             25          mov     di, DOWN
0125  E8 BF 00             26  sides:  call    square
0128  81 C7 38 01          27          add     di, WIDTH - SIDE
012C  E8 B8 00             28          call    square
012F  81 C7 C8 08          29          add     di, DOWN - WIDTH + SIDE
0133  81 FF 00 F0          30          cmp     di, 24 * DOWN
0137  72 EC                31          jb      sides
0139  BD 08 00             32          mov     bp, SIDE                ; BP is the direction.
013C  31 F6                33          xor     si, si                  ; The body is a ring: [tail] to SI.
013E  C7 06 1A 02 20 78    34          mov     word [body], 12 * DOWN + 4 * SIDE
                           35
0144  B8 55 62             36  feed:   mov     ax, 25173               ; Put food on a random empty square.
0147  F7 26 16 02          37          mul     word [seed]
014B  05 19 36             38          add     ax, 13849
014E  A3 16 02             39          mov     [seed], ax
0151  B9 E8 03             40          mov     cx, 40 * 25
0154  F7 E1                41          mul     cx
0156  89 D0                42          mov     ax, dx
0158  B1 28                43          mov     cl, 40
015A  F6 F1                44          div     cl                      ; AL is the row, and AH the column.
015C  88 E3                45          mov     bl, ah
015E  B4 00                46          mov     ah, 0
0160  B9 00 0A             47          mov     cx, DOWN
0163  F7 E1                48          mul     cx
0165  89 C7                49          mov     di, ax
0167  B0 08                50          mov     al, SIDE
0169  F6 E3                51          mul     bl
016B  01 C7                52          add     di, ax
016D  26 80 3D 00          53          cmp     byte [es:di], 0
0171  75 D1                54          jne     feed
0173  B0 0C                55          mov     al, FOOD
0175  E8 6F 00             56          call    square
smalpy 0.2.0                    snake.asm                    12:00:00  Page  2
                                                             Sat Jan  2 2027

                           57
0178  B4 86                58  frame:  mov     ah, 86h                 ; Wait for CX:DX microseconds.
017A  B9 02 00             59          mov     cx, 2
017D  31 D2                60          xor     dx, dx
017F  CD 15                61          int     15h
0181  B4 01                62          mov     ah, 1                   ; Has a key been pressed?
0183  CD 16                63          int     16h
0185  74 1A                64          jz      crawl
0187  B4 00                65          mov     ah, 0
0189  CD 16                66          int     16h
018B  3C 1B                67          cmp     al, 27
018D  74 4F                68          je      over
018F  BB F6 01             69          mov     bx, turns - 3
0192  83 C3 03             70  steer:  add     bx, 3
0195  80 3F 00             71          cmp     byte [bx], 0
0198  74 07                72          je      crawl
019A  38 27                73          cmp     [bx], ah
019C  75 F4                74          jne     steer
019E  8B 6F 01             75          mov     bp, [bx+1]
                           76
01A1  8B BC 1A 02          77  crawl:  mov     di, [body+si]
01A5  01 EF                78          add     di, bp
01A7  83 C6 02             79          add     si, 2
01AA  81 E6 FF 07          80          and     si, 2047
01AE  89 BC 1A 02          81          mov     [body+si], di
01B2  26 8A 15             82          mov     dl, [es:di]             ; What is the head moving on to?
01B5  B0 0A                83          mov     al, SNAKE
01B7  E8 2D 00             84          call    square
01BA  80 FA 0C             85          cmp     dl, FOOD
01BD  74 85                86          je      feed
01BF  80 FA 00             87          cmp     dl, 0
01C2  75 1A                88          jne     over
01C4  8B 1E 18 02          89          mov     bx, [tail]
01C8  8B BF 1A 02          90          mov     di, [body+bx]
01CC  B0 00                91          mov     al, 0
01CE  E8 16 00             92          call    square
01D1  83 C3 02             93          add     bx, 2
01D4  81 E3 FF 07          94          and     bx, 2047
01D8  89 1E 18 02          95          mov     [tail], bx
01DC  EB 9A                96          jmp     frame
                           97
01DE  BA 06 02             98  over:   mov     dx, goodbye
01E1  B4 09                99          mov     ah, 9
01E3  CD 21               100          int     21h
01E5  CD 20               101          int     20h
                          102
                          103  ; Fill the square at DI with the colour AL, leaving a thin gap around it.
01E7  57                  104  square: push    di
01E8  B4 07               105          mov     ah, SIDE - 1
01EA  B9 07 00            106  .row:   mov     cx, SIDE - 1
01ED  F3 AA               107          rep     stosb
01EF  81 C7 39 01         108          add     di, WIDTH - SIDE + 1
01F3  FE CC               109          dec     ah
01F5  75 F3               110          jnz     .row
01F7  5F                  111          pop     di
01F8  C3                  112          ret
smalpy 0.2.0                    snake.asm                    12:00:00  Page  3
                                                             Sat Jan  2 2027

                          113
01F9  48                  114  turns:  db      48h                     ; Each arrow's scan code and direction.
01FA  00 F6               115          dw      -DOWN
01FC  50                  116          db      50h
01FD  00 0A               117          dw      DOWN
01FF  4B                  118          db      4Bh
0200  F8 FF               119          dw      -SIDE
0202  4D                  120          db      4Dh
0203  08 00               121          dw      SIDE
0205  00                  122          db      0
0206  0D 0A 0A 20 47 61   123  goodbye: db     13, 10, 10, " Game over", 13, 10, "$"
020C  6D 65 20 6F 76 65
0212  72 0D 0A 24
0216  01 00               124  seed:   dw      1
0218  00 00               125  tail:   dw      0
021A                      126  body:                                   ; The ring takes the next 2,048 bytes.
                    no errors
