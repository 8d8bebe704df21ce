smalpy 0.2.0                    Euclid by subtraction        12:00:00  Page  1
                                                             Sat Jan  2 2027

                                 1          TITLE   Euclid by subtraction
                                 2          USE     "hawk.h"
                                 3  
                                 4          INT     GCD
                                 5  
                                 6  ; Given positive numbers in R3 and R4, returns their greatest common divisor in R3.
+00000000: 20  34                7  GCD:    CMP     R3,R4
+00000002: 02  05                8          BEQ     DONE
+00000004: 05  02                9          BLT     LESS
+00000006: 23  34               10          SUB     R3,R3,R4
+00000008: 00  FB               11          BR      GCD
+0000000A: 24  43               12  LESS:   SUB     R4,R4,R3
+0000000C: 00  F9               13          BR      GCD
+0000000E: F0  B1               14  DONE:   JUMPS   R1
                                15          END
                    no errors
