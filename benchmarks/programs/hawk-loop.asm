; 1,000,000 rounds, with a call, a load and a store in each. R3 ends as 3,000,000.
        USE     "hawk.h"
.       =       0
        LIL     R4,#10000
        LIL     R5,1000000
        STORES  R0,R4
AGAIN:  LOADS   R3,R4
        JSR     R1,STEP
        STORES  R3,R4
        ADDSI   R5,-1
        BGT     AGAIN
        LIS     R1,0    ; Reaching address 0 ends the run.
        JUMPS   R1
STEP:   ADDSI   R3,3
        JUMPS   R1
