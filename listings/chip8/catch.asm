; Catch the falling stars.   smalpy: target=chip8
; Keys 4 and 6 move the tray; on a PC's keyboard they are Q and E.
; Three misses end the game.
;
; V0, V1: the tray    V2, V3: the star    V4: the score
; V5: lives    V6, V7: scratch

game    CLS
        LD V0, 28
        LD V1, 30
        LD V4, 0
        LD V5, 3
        LD I, #tray
        DRW V0, V1, 2
        CALL #score
drop    RND V2, 31
        ADD V2, 15
        LD V3, 0
        LD I, #star
        DRW V2, V3, 3

frame   LD V6, 4                ; A frame lasts four ticks of the timer.
        LD DT, V6
        LD V7, 0                ; This will be how far the tray moves.
        LD V6, 4
        SKNP V6
        LD V7, 254
        LD V6, 6
        SKNP V6
        LD V7, 2
        SE V7, 0
        CALL #slide
        LD I, #star             ; Drawing a sprite again rubs it out.
        DRW V2, V3, 3
        ADD V3, 1
        DRW V2, V3, 3
        SE VF, 0                ; VF says whether the star hit something.
        JP #caught
        SNE V3, 30
        JP #missed
wait    LD V6, DT
        SE V6, 0
        JP #wait
        JP #frame

caught  DRW V2, V3, 3
        CALL #score
        ADD V4, 1
        CALL #score
        JP #drop

missed  DRW V2, V3, 3
        ADD V5, 255
        SE V5, 0
        JP #drop
        LD V6, K                ; Any key starts a new game.
        JP #game

; Move the tray by V7, unless that would take it off the screen.
slide   ADD V7, V0
        SE V7, 254
        SNE V7, 58
        RET
        LD I, #tray
        DRW V0, V1, 2
        LD V0, V7
        DRW V0, V1, 2
        RET

; Draw the score in decimal, or rub it out. Loading its digits needs V0 to V2.
score   LD I, #saved
        LD [I], V2
        LD I, #digits
        LD B, V4
        LD V2, [I]
        LD V6, 1
        LD V7, 1
        LD F, V1
        DRW V6, V7, 5
        LD V6, 6
        LD F, V2
        DRW V6, V7, 5
        LD I, #saved
        LD V2, [I]
        RET

tray    db $81 $FF
star    db $40 $E0 $40
digits  db 0 0 0
saved   db 0 0 0
