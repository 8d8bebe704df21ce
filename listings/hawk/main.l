smalpy 0.2.0                    Greatest common divisor      12:00:00  Page  1
                                                             Sat Jan  2 2027

                                 1          TITLE   Greatest common divisor
                                 2          USE     "hawk.h"
                                 3          USE     "stdio.h"
                                 4  
                                 5          INT     MAIN
                                 6          EXT     GCD                     ; from gcd.a
                                 7          S       MAIN
                                 8  
                                 9  ; The activation record holds only the return address.
                                10  ARSIZE  =       4
                                11  
+00000000: F1  A2               12  MAIN:   STORES  R1,R2
+00000002: 12  C4               13          ADDSI   R2,ARSIZE
                                14  
+00000004: F3  70  0020         15          LEA     R3,QUESTION
+00000008: E1 +000000           16          LIL     R1,PUTSTR
+0000000C: F1  B1               17          JSRS    R1,R1
                                18  
+0000000E: E3  00042F           19          LIL     R3,1071
+00000012: E4  0001CE           20          LIL     R4,462
+00000016: E1 +000000           21          LIL     R1,GCD
+0000001A: F1  B1               22          JSRS    R1,R1                   ; R3 = gcd( 1071, 462 )
                                23  
+0000001C: D4  01               24          LIS     R4,1
+0000001E: E1 +000000           25          LIL     R1,PUTDEC
+00000022: F1  B1               26          JSRS    R1,R1
                                27  
+00000024: 12  CC               28          ADDSI   R2,-ARSIZE
+00000026: F0  D2               29          LOADS   PC,R2
                                30  
                                31  QUESTION:
+00000028: 67  63  64  28       32          ASCII   "gcd(1071, 462) = ",0
+0000002C: 31  30  37  31 
+00000030: 2C  20  34  36 
+00000034: 32  29  20  3D 
+00000038: 20  00 
                                33          END
                    no errors
