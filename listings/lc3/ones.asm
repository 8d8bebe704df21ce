; Count the ones in a list of words.   smalpy: target=lc3
        .ORIG x3000
        LEA   R4, WORDS
        AND   R0, R0, #0    ; the total
NEXT    LDR   R1, R4, #0
        BRz   DONE          ; zero ends the list
BIT     BRzp  SHIFT         ; is the top bit set?
        ADD   R0, R0, #1
SHIFT   ADD   R1, R1, R1
        BRnp  BIT
        ADD   R4, R4, #1
        BRnzp NEXT
DONE    ADD   R0, R0, #0
        BRp   STORE
        NOT   R0, R0        ; none at all gives -1
STORE   ST    R0, TOTAL
        HALT
WORDS   .FILL xBEEF
        .FILL x1234
        .FILL #0
TOTAL   .BLKW 1
        .END
