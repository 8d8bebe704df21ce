smalpy 0.2.0                    Countdown                    12:00:00  Page  1
                                                             Sat Jan  2 2027

                                 1          TITLE   Countdown
                                 2          USE     "machine.h"
                                 3  
                                 4          EXT     PRINT                   ; from print.a
                                 5          COMMON  STATUS, 2               ; shared with it
                                 6          S       MAIN
                                 7  
                                 8  ; SAY prints text, which it keeps in line after a jump.
                                 9  SAID    =       0
                                10          MACRO   SAY     (WORDS)
                                11  SAID      =     SAID + 1
                                12            SAYAS SAID, (WORDS)
                                13          ENDMAC
                                14          MACRO   SAYAS   =N, (WORDS)
                                15            JUMP  PAST'N
                                16  TEXT'N:   ASCII "WORDS", 10, 0
                                17  PAST'N:   ADDRESS TEXT'N
                                18            CALL  PRINT
                                19          ENDMAC
                                20  
+00000000: 10 +000A  52  65     21  MAIN:   SAY     (Ready)
+00000005: 61  64  79  0A 
+00000009: 00  13 +0003  12 
+0000000E:+0000 
+00000010: 20  09               22          PUSH    9
+00000012: 01                   23  NEXT:   DUP                             ; print the digit
+00000013: 20  30               24          PUSH    "0"
+00000015: 03                   25          ADD
+00000016: 05                   26          EMIT
+00000017: 20  FF               27          PUSH    -1                      ; and count down
+00000019: 03                   28          ADD
+0000001A: 01                   29          DUP
+0000001B: 11 +0021             30          JUMPZ   DONE
+0000001E: 10 +0012             31          JUMP    NEXT
                                32  
                                33          LIST    +2                      ; show how this call expands
                                34  DONE:   SAY     (Go!)
                                34  SAID      =     SAID + 1
                                34            SAYAS SAID, (Go!)
+00000021: 10 +0029             34            JUMP  PAST2
+00000024: 47  6F  21  0A       34  TEXT2:   ASCII "Go!", 10, 0
+00000028: 00 
+00000029: 13 +0024             34  PAST2:   ADDRESS TEXT2
+0000002C: 12 +0000             34            CALL  PRINT
                                34  END
                                34  END
                                35          LIST    -2
+0000002F: 21  03E8             36          PUSH    1000
+00000032: 14 +0000             37          STORE   STATUS
+00000035: 00                   38          HALT
                                39          END
                    no errors
