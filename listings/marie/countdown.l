smalpy 0.2.0                    countdown.mas                12:00:00  Page  1
                                                             Sat Jan  2 2027

              1  / Read a number, and count down from it to 1.
              2          ORG     100
100  5000     3          Input
101  8800     4  Loop,   Skipcond 800    / Go on while the count is above zero.
102  7000     5          Halt
103  0105     6          JnS     Show
104  9101     7          Jump    Loop
              8
              9  / Print the count, and take one from it.
105  0000    10  Show,   HEX     0       / JnS keeps the return address here.
106  6000    11          Output
107  4109    12          Subt    One
108  C105    13          JumpI   Show
             14
109  0001    15  One,    DEC     1
                    no errors
