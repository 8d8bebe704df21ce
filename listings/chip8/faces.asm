; Two faces, in silica's syntax.   smalpy: target=chip8
        USE "sprites.inc"

        SHOW 20, 12, #smile, 5
        SHOW 36, 12, #frown, 5
idle    JP #idle

smile   db $24 $24 $00 $81 $7E
frown   db $24 $24 $00 $7E $81
