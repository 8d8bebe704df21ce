smalpy 0.2.0                    guess.s                      12:00:00  Page  1
                                                             Sat Jan  2 2027

                          1  # smalpy: target=mips
                          2  # Guess the number. The program reads lines from the console.
                          3  # Runs are repeatable, so the number is the same each time.
                          4          .data
10010000  59 6F 75 72     5  ask:    .asciiz "Your guess, from 1 to 100: "
10010004  20 67 75 65
10010008  73 73 2C 20
1001000C  66 72 6F 6D
10010010  20 31 20 74
10010014  6F 20 31 30
10010018  30 3A 20 00
1001001C  54 6F 6F 20     6  low:    .asciiz "Too low.\n"
10010020  6C 6F 77 2E
10010024  0A 00
10010026  54 6F 6F 20     7  high:   .asciiz "Too high.\n"
1001002A  68 69 67 68
1001002E  2E 0A 00
10010031  54 68 61 74     8  right:  .asciiz "That's it!\n"
10010035  27 73 20 69
10010039  74 21 0A 00
                          9
                         10          .text
                         11  main:   li      $a0, 0
00400000  24040000        =            addiu $a0, $zero, 0
                         12          li      $a1, 100
00400004  24050064        =            addiu $a1, $zero, 100
                         13          li      $v0, 42                 # A random number below $a1.
00400008  2402002A        =            addiu $v0, $zero, 42
0040000C  0000000C       14          syscall
00400010  20900001       15          addi    $s0, $a0, 1
                         16  try:    la      $a0, ask
00400014  3C011001        =            lui $at, 0x1001
00400018  34240000        =            ori $a0, $at, 0
                         17          li      $v0, 4                  # Print a string.
0040001C  24020004        =            addiu $v0, $zero, 4
00400020  0000000C       18          syscall
                         19          li      $v0, 5                  # Read an integer.
00400024  24020005        =            addiu $v0, $zero, 5
00400028  0000000C       20          syscall
                         21          move    $s1, $v0
0040002C  00028821        =            addu $s1, $zero, $v0
                         22          la      $a0, low
00400030  3C011001        =            lui $at, 0x1001
00400034  3424001C        =            ori $a0, $at, 28
                         23          blt     $s1, $s0, reply
00400038  0230082A        =            slt $at, $s1, $s0
0040003C  14200006        =            bne $at, $zero, 0x400058
                         24          la      $a0, high
00400040  3C011001        =            lui $at, 0x1001
00400044  34240026        =            ori $a0, $at, 38
                         25          bgt     $s1, $s0, reply
00400048  0211082A        =            slt $at, $s0, $s1
0040004C  14200002        =            bne $at, $zero, 0x400058
                         26          la      $a0, right
00400050  3C011001        =            lui $at, 0x1001
00400054  34240031        =            ori $a0, $at, 49
smalpy 0.2.0                    guess.s                      12:00:00  Page  2
                                                             Sat Jan  2 2027

                         27  reply:  li      $v0, 4
00400058  24020004        =            addiu $v0, $zero, 4
0040005C  0000000C       28          syscall
00400060  1630FFEC       29          bne     $s1, $s0, try
                         30          li      $v0, 10                 # Exit.
00400064  2402000A        =            addiu $v0, $zero, 10
00400068  0000000C       31          syscall
                    no errors
