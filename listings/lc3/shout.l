smalpy 0.2.0                    shout.asm                    12:00:00  Page  1
                                                             Sat Jan  2 2027

                    1  ; Print a string in capitals.   smalpy: target=lc3
                    2          .ORIG   x3000
3000  E20D          3          LEA     R1, TEXT
3001  240A          4          LD      R2, MINUSA
3002  260A          5          LD      R3, UPPER
3003  6040          6  NEXT    LDR     R0, R1, #0
3004  0406          7          BRz     DONE
3005  1802          8          ADD     R4, R0, R2      ; is it at least 'a'?
3006  0801          9          BRn     SHOW
3007  5003         10          AND     R0, R0, R3
3008  F021         11  SHOW    OUT
3009  1261         12          ADD     R1, R1, #1
300A  0FF8         13          BR      NEXT
300B  F025         14  DONE    HALT
                   15
300C  FF9F         16  MINUSA  .FILL   #-97
300D  FFDF         17  UPPER   .FILL   xFFDF
300E  0048 0065    18  TEXT    .STRINGZ "Hello, LC-3\n"
3010  006C 006C
3012  006F 002C
3014  0020 004C
3016  0043 002D
3018  0033 000A
301A  0000
                   19          .END
                    no errors
