; Prints a greeting on Wren, the CPU that wren.toml defines.
; smalpy: target=wren.toml

        set  b, text
        load a, [b]
again:  out  a
        inc  b
        load a, [b]
        jnz  a, again           ; A zero ends the text.
        halt

text:   db   "Hello from Wren", 10, 0
