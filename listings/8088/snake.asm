; Snake, in the VGA's mode 13h.   smalpy: target=8088
; The arrow keys steer, and Escape ends the game.
; A square is known by its offset in video memory.
        org     100h

WIDTH   equ     320
SIDE    equ     8                       ; of a square, in pixels
DOWN    equ     WIDTH * SIDE
WALL    equ     9                       ; These three are colours.
SNAKE   equ     10
FOOD    equ     12

start:  mov     ax, 13h
        int     10h
        mov     ax, 0A000h
        mov     es, ax
        mov     al, WALL
        xor     di, di
walls:  call    square                  ; The top and bottom, then the sides.
        add     di, 24 * DOWN
        call    square
        sub     di, 24 * DOWN - SIDE
        cmp     di, WIDTH
        jb      walls
        mov     di, DOWN
sides:  call    square
        add     di, WIDTH - SIDE
        call    square
        add     di, DOWN - WIDTH + SIDE
        cmp     di, 24 * DOWN
        jb      sides
        mov     bp, SIDE                ; BP is the direction.
        xor     si, si                  ; The body is a ring: [tail] to SI.
        mov     word [body], 12 * DOWN + 4 * SIDE

feed:   mov     ax, 25173               ; Put food on a random empty square.
        mul     word [seed]
        add     ax, 13849
        mov     [seed], ax
        mov     cx, 40 * 25
        mul     cx
        mov     ax, dx
        mov     cl, 40
        div     cl                      ; AL is the row, and AH the column.
        mov     bl, ah
        mov     ah, 0
        mov     cx, DOWN
        mul     cx
        mov     di, ax
        mov     al, SIDE
        mul     bl
        add     di, ax
        cmp     byte [es:di], 0
        jne     feed
        mov     al, FOOD
        call    square

frame:  mov     ah, 86h                 ; Wait for CX:DX microseconds.
        mov     cx, 2
        xor     dx, dx
        int     15h
        mov     ah, 1                   ; Has a key been pressed?
        int     16h
        jz      crawl
        mov     ah, 0
        int     16h
        cmp     al, 27
        je      over
        mov     bx, turns - 3
steer:  add     bx, 3
        cmp     byte [bx], 0
        je      crawl
        cmp     [bx], ah
        jne     steer
        mov     bp, [bx+1]

crawl:  mov     di, [body+si]
        add     di, bp
        add     si, 2
        and     si, 2047
        mov     [body+si], di
        mov     dl, [es:di]             ; What is the head moving on to?
        mov     al, SNAKE
        call    square
        cmp     dl, FOOD
        je      feed
        cmp     dl, 0
        jne     over
        mov     bx, [tail]
        mov     di, [body+bx]
        mov     al, 0
        call    square
        add     bx, 2
        and     bx, 2047
        mov     [tail], bx
        jmp     frame

over:   mov     dx, goodbye
        mov     ah, 9
        int     21h
        int     20h

; Fill the square at DI with the colour AL, leaving a thin gap around it.
square: push    di
        mov     ah, SIDE - 1
.row:   mov     cx, SIDE - 1
        rep     stosb
        add     di, WIDTH - SIDE + 1
        dec     ah
        jnz     .row
        pop     di
        ret

turns:  db      48h                     ; Each arrow's scan code and direction.
        dw      -DOWN
        db      50h
        dw      DOWN
        db      4Bh
        dw      -SIDE
        db      4Dh
        dw      SIDE
        db      0
goodbye: db     13, 10, 10, " Game over", 13, 10, "$"
seed:   dw      1
tail:   dw      0
body:                                   ; The ring takes the next 2,048 bytes.
