smalpy 0.2.0                    triangle.asm                 12:00:00  Page  1
                                                             Sat Jan  2 2027

               1  // smalpy: target=hack
               2  // Draws a triangle in the corner of the screen, one pixel wider on each row.
0000  4000     3          @SCREEN
0001  EC10     4          D=A
0002  0010     5          @row            // The address of the row's first word.
0003  E308     6          M=D
0004  0011     7          @pixels
0005  EFC8     8          M=1
0006           9  (NEXT)
0006  0011    10          @pixels
0007  FC10    11          D=M
0008  0010    12          @row
0009  FC20    13          A=M
000A  E308    14          M=D             // Draw this row.
000B  0016    15          @END
000C  E7C2    16          D+1;JEQ         // All sixteen pixels are on.
000D  0011    17          @pixels
000E  F088    18          M=D+M
000F  FDC8    19          M=M+1           // Shift left, and turn on one more.
0010  0020    20          @32
0011  EC10    21          D=A
0012  0010    22          @row
0013  F088    23          M=D+M
0014  0006    24          @NEXT
0015  EA87    25          0;JMP
0016          26  (END)
0016  0016    27          @END
0017  EA87    28          0;JMP
                    no errors
