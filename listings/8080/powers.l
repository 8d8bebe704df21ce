smalpy 0.2.0                    Powers of two                12:00:00  Page  1
                                                             Sat Jan  2 2027

                      1  ; Print the powers of two that fit in a byte.   smalpy: target=8080
                      2          title   'Powers of two'
                      3          maclib  bdos
                      4
                      5          org     100h
0100  C3 14 01 50     6  start:  say     'Powers of two:'
0104  6F 77 65 72
0108  73 20 6F 66
010C  20 74 77 6F
0110  3A 0D 0A 24
0114  0E 09 11 03
0118  01 CD 05 00
011C  3E 01           7          mvi     a,1
011E  F5              8  next:   push    psw
011F  CD 2F 01        9          call    hex
0122  1E 20          10          mvi     e,' '
0124  0E 02 CD 05    11          system  conout
0128  00
0129  F1             12          pop     psw
012A  87             13          add     a               ; double it, until the bit falls out
012B  D2 1E 01       14          jnc     next
012E  C9             15          ret
                     16
                     17  ; Print A as two hex digits.
012F  F5             18  hex:    push    psw
                     19  $+macro
                     20          rept    4
                     21          rrc
                     22          endm
0130  0F             22+         rrc
0131  0F             22+         rrc
0132  0F             22+         rrc
0133  0F             22+         rrc
                     23  $-macro
0134  CD 38 01       24          call    digit
0137  F1             25          pop     psw
0138  E6 0F          26  digit:  ani     0fh
013A  C6 90 27 CE    27          adi     90h ! daa ! aci 40h ! daa
013E  40 27
0140  5F             28          mov     e,a
0141  0E 02 CD 05    29          system  conout
0145  00
0146  C9             30          ret
                     31          end     start
                    no errors
