; stdio.h -- the Hawk monitor's input and output
; Call a routine with  LIL R1,NAME  and  JSRS R1,R1.  It may change R3 to R7.

        LIBRARY PUTAT           ; move the cursor to column R3 of row R4
        LIBRARY PUTCHAR         ; print the character in R3
        LIBRARY PUTSTR          ; print the text at R3, up to a NUL
        LIBRARY PUTS            ; the same, then a line feed
        LIBRARY PUTDEC          ; print R3 in decimal, at least R4 wide
        LIBRARY PUTDECU         ; the same, unsigned
        LIBRARY PUTHEX          ; print R3 in hex, with at least R4 digits
        LIBRARY GETCHAR         ; wait for a key, and give it in R3
        LIBRARY GETS            ; read a line into the buffer at R3

        LIBRARY TERMINFO        ; a record of the screen's size:
TERMROWS =      0
TERMCOLS =      4
