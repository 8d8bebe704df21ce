smalpy 0.2.0                    ones.asm                     12:00:00  Page  1
                                                             Sat Jan  2 2027

                    1  ; Count the ones in a list of words.   smalpy: target=lc3
                    2          .ORIG x3000
3000  E80E          3          LEA   R4, WORDS
3001  5020          4          AND   R0, R0, #0    ; the total
3002  6300          5  NEXT    LDR   R1, R4, #0
3003  0406          6          BRz   DONE          ; zero ends the list
3004  0601          7  BIT     BRzp  SHIFT         ; is the top bit set?
3005  1021          8          ADD   R0, R0, #1
3006  1241          9  SHIFT   ADD   R1, R1, R1
3007  0BFC         10          BRnp  BIT
3008  1921         11          ADD   R4, R4, #1
3009  0FF8         12          BRnzp NEXT
300A  1020         13  DONE    ADD   R0, R0, #0
300B  0201         14          BRp   STORE
300C  903F         15          NOT   R0, R0        ; none at all gives -1
300D  3004         16  STORE   ST    R0, TOTAL
300E  F025         17          HALT
300F  BEEF         18  WORDS   .FILL xBEEF
3010  1234         19          .FILL x1234
3011  0000         20          .FILL #0
3012  0000         21  TOTAL   .BLKW 1
                   22          .END
                    no errors
