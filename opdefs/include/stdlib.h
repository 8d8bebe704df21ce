; stdlib.h -- the Hawk monitor's arithmetic, heap and strings
; Call a routine with  LIL R1,NAME  and  JSRS R1,R1.  It may change R3 to R7.

        LIBRARY EXIT            ; end the run
        LIBRARY TIMES, TIMESU   ; R3 = R3 * R4
        LIBRARY DIVIDEU         ; R3 = R3 / R4, and R4 = the remainder
        LIBRARY RAND            ; R3 = a number from 0 to 32767
        LIBRARY FTOI            ; R3 = the floor of the float in R3
        LIBRARY MALLOC          ; R3 = a block of R3 bytes, or 0
        LIBRARY FREE            ; give back the block at R3

; As in C, with the arguments in R3, R4 and R5.
        LIBRARY STRLEN, STRCPY, STRNCPY, STRCAT, STRNCAT, STRCMP
