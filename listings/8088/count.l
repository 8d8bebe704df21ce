smalpy 0.2.0                    count.asm                    12:00:00  Page  1
                                                             Sat Jan  2 2027

                            1  ; Count down from 9 under DOS.   smalpy: target=8088
                            2          cpu 8086
                            3          org 0x100
                            4
                            5  %define DOS 0x21
                            6
                            7  %macro service 1
                            8          mov ah, %1
                            9          int DOS
                           10  %endmacro
                           11
0100  B9 09 00             12  start:  mov cx, 9
0103  89 CB                13  .next:  mov bx, cx
0105  8A 97 18 01          14          mov dl, [digits+bx]
0109  B4 02 CD 21          15          service 2
010D  E2 F4                16          loop .next
010F  BA 22 01             17          mov dx, farewell
0112  B4 09 CD 21          18          service 9
0116  EB 16                19          jmp finish
                           20
0118                       21  digits:
                           22  %assign n 0
                           23  %rep 10
                           24          db '0' + n
                           25  %assign n n+1
0118  30 31 32 33 34 35    26  %endrep
011E  36 37 38 39
0122                       27  farewell:
0122  20 6C 69 66 74 20    28          db ` lift off\r\n$`
0128  6F 66 66 0D 0A 24
                           29
012E  B0 00                30  finish: mov al, 0
0130  B4 4C CD 21          31          service 0x4c
                    no errors
