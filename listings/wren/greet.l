smalpy 0.2.0                    greet.asm                    12:00:00  Page  1
                                                             Sat Jan  2 2027

                    1  ; Prints a greeting on Wren, the CPU that wren.toml defines.
                    2  ; smalpy: target=wren.toml
                    3
00  09 0A           4          set  b, text
02  31              5          load a, [b]
03  04              6  again:  out  a
04  21 01           7          inc  b
06  31              8          load a, [b]
07  44 FA           9          jnz  a, again           ; A zero ends the text.
09  00             10          halt
                   11
0A  48 65 6C 6C    12  text:   db   "Hello from Wren", 10, 0
0E  6F 20 66 72
12  6F 6D 20 57
16  72 65 6E 0A
1A  00
                    no errors
