smalpy 0.2.0                    Printing text                12:00:00  Page  1
                                                             Sat Jan  2 2027

                                 1          TITLE   Printing text
                                 2          USE     "machine.h"
                                 3  
                                 4          INT     PRINT
                                 5          COMMON  STATUS, 2
                                 6  
                                 7  ; Prints the text whose address is on the stack, up to a zero byte.
+00000000: 01                    8  PRINT:  DUP
+00000001: 04                    9          FETCH
+00000002: 01                   10          DUP
+00000003: 11 +000D             11          JUMPZ   FINISH
+00000006: 05                   12          EMIT
+00000007: 20  01               13          PUSH    1
+00000009: 03                   14          ADD
+0000000A: 10 +0000             15          JUMP    PRINT
+0000000D: 14 +0000             16  FINISH: STORE   STATUS                  ; the zero means that all is well
+00000010: 02                   17          DROP
+00000011: 06                   18          RETURN
                                19          END
                    no errors
