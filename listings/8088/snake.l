smalpy 0.1.0                    snake.asm                    12:00:00  Page  1
                                                             Sat Jan  2 2027

                            1  ; Snake, in the VGA's mode 13h.   smalpy: target=8088
                            2  ; The arrow keys steer, and Escape ends the game. A square is known by its offset in video memory.
                            3          org     100h
                            4
0140 =                      5  WIDTH   equ     320
0008 =                      6  SIDE    equ     8                       ; of a square, in pixels
0A00 =                      7  DOWN    equ     WIDTH * SIDE
0009 =                      8  WALL    equ     9                       ; These three are colours.
000A =                      9  SNAKE   equ     10
000C =                     10  FOOD    equ     12
                           11
0100  B8 13 00             12  start:  mov     ax, 13h
0103  CD 10                13          int     10h
0105  B8 00 A0             14          mov     ax, 0A000h
0108  8E C0                15          mov     es, ax
010A  B0 09                16          mov     al, WALL
010C  31 FF                17          xor     di, di
010E  E8 D6 00             18  walls:  call    square                  ; Build the top and the bottom, and then the sides.
0111  81 C7 00 F0          19          add     di, 24 * DOWN
0115  E8 CF 00             20          call    square
0118  81 EF F8 EF          21          sub     di, 24 * DOWN - SIDE
011C  81 FF 40 01          22          cmp     di, WIDTH
0120  72 EC                23          jb      walls
0122  BF 00 0A             24          mov     di, DOWN
0125  E8 BF 00             25  sides:  call    square
0128  81 C7 38 01          26          add     di, WIDTH - SIDE
012C  E8 B8 00             27          call    square
012F  81 C7 C8 08          28          add     di, DOWN - WIDTH + SIDE
0133  81 FF 00 F0          29          cmp     di, 24 * DOWN
0137  72 EC                30          jb      sides
0139  BD 08 00             31          mov     bp, SIDE                ; BP is the direction.
013C  31 F6                32          xor     si, si                  ; The body is a ring of squares, from [tail] to SI.
013E  C7 06 1A 02 20 78    33          mov     word [body], 12 * DOWN + 4 * SIDE
                           34
0144  B8 55 62             35  feed:   mov     ax, 25173               ; Put food on a random square that is empty.
0147  F7 26 16 02          36          mul     word [seed]
014B  05 19 36             37          add     ax, 13849
014E  A3 16 02             38          mov     [seed], ax
0151  B9 E8 03             39          mov     cx, 40 * 25
0154  F7 E1                40          mul     cx
0156  89 D0                41          mov     ax, dx
0158  B1 28                42          mov     cl, 40
015A  F6 F1                43          div     cl                      ; AL is the row, and AH the column.
015C  88 E3                44          mov     bl, ah
015E  B4 00                45          mov     ah, 0
0160  B9 00 0A             46          mov     cx, DOWN
0163  F7 E1                47          mul     cx
0165  89 C7                48          mov     di, ax
0167  B0 08                49          mov     al, SIDE
0169  F6 E3                50          mul     bl
016B  01 C7                51          add     di, ax
016D  26 80 3D 00          52          cmp     byte [es:di], 0
0171  75 D1                53          jne     feed
0173  B0 0C                54          mov     al, FOOD
0175  E8 6F 00             55          call    square
                           56
smalpy 0.1.0                    snake.asm                    12:00:00  Page  2
                                                             Sat Jan  2 2027

0178  B4 86                57  frame:  mov     ah, 86h                 ; Wait for CX:DX microseconds, an eighth of a second.
017A  B9 02 00             58          mov     cx, 2
017D  31 D2                59          xor     dx, dx
017F  CD 15                60          int     15h
0181  B4 01                61          mov     ah, 1                   ; Has a key been pressed?
0183  CD 16                62          int     16h
0185  74 1A                63          jz      crawl
0187  B4 00                64          mov     ah, 0
0189  CD 16                65          int     16h
018B  3C 1B                66          cmp     al, 27
018D  74 4F                67          je      over
018F  BB F6 01             68          mov     bx, turns - 3
0192  83 C3 03             69  steer:  add     bx, 3
0195  80 3F 00             70          cmp     byte [bx], 0
0198  74 07                71          je      crawl
019A  38 27                72          cmp     [bx], ah
019C  75 F4                73          jne     steer
019E  8B 6F 01             74          mov     bp, [bx+1]
                           75
01A1  8B BC 1A 02          76  crawl:  mov     di, [body+si]
01A5  01 EF                77          add     di, bp
01A7  83 C6 02             78          add     si, 2
01AA  81 E6 FF 07          79          and     si, 2047
01AE  89 BC 1A 02          80          mov     [body+si], di
01B2  26 8A 15             81          mov     dl, [es:di]             ; What is the head moving on to?
01B5  B0 0A                82          mov     al, SNAKE
01B7  E8 2D 00             83          call    square
01BA  80 FA 0C             84          cmp     dl, FOOD
01BD  74 85                85          je      feed
01BF  80 FA 00             86          cmp     dl, 0
01C2  75 1A                87          jne     over
01C4  8B 1E 18 02          88          mov     bx, [tail]
01C8  8B BF 1A 02          89          mov     di, [body+bx]
01CC  B0 00                90          mov     al, 0
01CE  E8 16 00             91          call    square
01D1  83 C3 02             92          add     bx, 2
01D4  81 E3 FF 07          93          and     bx, 2047
01D8  89 1E 18 02          94          mov     [tail], bx
01DC  EB 9A                95          jmp     frame
                           96
01DE  BA 06 02             97  over:   mov     dx, goodbye
01E1  B4 09                98          mov     ah, 9
01E3  CD 21                99          int     21h
01E5  CD 20               100          int     20h
                          101
                          102  ; Fill the square at DI with the colour AL, leaving a thin gap around it.
01E7  57                  103  square: push    di
01E8  B4 07               104          mov     ah, SIDE - 1
01EA  B9 07 00            105  .row:   mov     cx, SIDE - 1
01ED  F3 AA               106          rep     stosb
01EF  81 C7 39 01         107          add     di, WIDTH - SIDE + 1
01F3  FE CC               108          dec     ah
01F5  75 F3               109          jnz     .row
01F7  5F                  110          pop     di
01F8  C3                  111          ret
                          112
smalpy 0.1.0                    snake.asm                    12:00:00  Page  3
                                                             Sat Jan  2 2027

01F9  48                  113  turns:  db      48h                     ; Each arrow has its scan code, and then its direction.
01FA  00 F6               114          dw      -DOWN
01FC  50                  115          db      50h
01FD  00 0A               116          dw      DOWN
01FF  4B                  117          db      4Bh
0200  F8 FF               118          dw      -SIDE
0202  4D                  119          db      4Dh
0203  08 00               120          dw      SIDE
0205  00                  121          db      0
0206  0D 0A 0A 20 47 61   122  goodbye: db     13, 10, 10, " Game over", 13, 10, "$"
020C  6D 65 20 6F 76 65
0212  72 0D 0A 24
0216  01 00               123  seed:   dw      1
0218  00 00               124  tail:   dw      0
021A                      125  body:                                   ; The ring takes the 2,048 bytes after the program.
                    no errors
