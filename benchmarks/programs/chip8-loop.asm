; 15 times 65,536 rounds, with a call in each. V3 ends as 15.
again:  CALL #step
        ADD V0, 1
        SE V0, 0
        JP #again
        ADD V1, 1
        SE V1, 0
        JP #again
        ADD V3, 1
        SE V3, 15
        JP #again
done:   JP #done
step:   ADD V2, V0
        RET
