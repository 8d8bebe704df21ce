smalpy 0.2.0                    stars.asm                    12:00:00  Page  1
                                                             Sat Jan  2 2027

                            1  ; A row of stars, in ASSEMBLE's syntax.   smalpy: target=8088-assemble
0021 =                      2  DOS = 21
0014 =                      3  WIDTH = 10 + 4
0100  EB 18 90              4          JMP %START              ; a forward reference, so a NOP follows
0103  2E 2E 2E 2E 2E 2E     5  ROW     .DB '.' R%WIDTH
0109  2E 2E 2E 2E 2E 2E
010F  2E 2E 2E 2E 2E 2E
0115  2E 2E
0117  0D 0A 24              6          .DB D,A,'$'
                            7
011A  BB 00 00              8  START   MOV BX,0
011D  C6 87 03 01 2A        9  FILL    MOV [BX+%ROW]B,2A
0122  83 C3 02             10          ADD BX,2
0125  83 FB 14             11          CMP BX,%WIDTH
0128  72 F3                12          JB %FILL
012A  BA 03 01             13          MOV DX,%ROW
012D  B4 09                14          MOV AH,9
012F  CD 21                15          INT %DOS
0131  CD 20                16          INT 20
                    no errors
