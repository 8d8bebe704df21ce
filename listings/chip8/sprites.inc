        MACRO SHOW X, Y, PICTURE, HEIGHT
        LD V0, X
        LD V1, Y
        LD I, PICTURE
        DRW V0, V1, HEIGHT
        ENDMAC
