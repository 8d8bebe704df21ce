; The built-in digits in a row, in Chipper's syntax.   smalpy: target=chip8-chipper
        OPTION BINARY

PITCH   =    6
COUNT   =    10

        LD   V0, 0              ; the digit
        LD   V1, 2              ; its column
        LD   V2, 10
Next:   LD   F, V0
        DRW  V1, V2, 5
        ADD  V1, PITCH
        ADD  V0, 1
        SE   V0, COUNT
        JP   Next

        LD   V1, 28
        LD   V2, 18
        LD   I, Arrow
        DRW  V1, V2, 3
        JP   ?

Arrow:  DB   $...1...., $..111..., $.11111..
