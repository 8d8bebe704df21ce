; Print a string in capitals.   smalpy: target=lc3
        .ORIG   x3000
        LEA     R1, TEXT
        LD      R2, MINUSA
        LD      R3, UPPER
NEXT    LDR     R0, R1, #0
        BRz     DONE
        ADD     R4, R0, R2      ; is it at least 'a'?
        BRn     SHOW
        AND     R0, R0, R3
SHOW    OUT
        ADD     R1, R1, #1
        BR      NEXT
DONE    HALT

MINUSA  .FILL   #-97
UPPER   .FILL   xFFDF
TEXT    .STRINGZ "Hello, LC-3\n"
        .END
