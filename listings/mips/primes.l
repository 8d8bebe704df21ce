smalpy 0.2.0                    primes.s                     12:00:00  Page  1
                                                             Sat Jan  2 2027

                          1  # smalpy: target=mips
                          2  # Print the primes below 50, by the sieve of Eratosthenes.
00000032 =                3  LIMIT = 50
                          4
                          5          .data
10010000  50 72 69 6D     6  title:  .asciiz "Primes:"
10010004  65 73 3A 00
10010008                  7  struck: .space  LIMIT
                          8
                          9          .text
                         10  main:   la      $a0, title
00400000  3C011001        =            lui $at, 0x1001
00400004  34240000        =            ori $a0, $at, 0
                         11          li      $v0, 4                  # Print a string.
00400008  24020004        =            addiu $v0, $zero, 4
0040000C  0000000C       12          syscall
                         13          li      $s0, 2
00400010  24100002        =            addiu $s0, $zero, 2
                         14  try:    lbu     $t0, struck($s0)
00400014  3C011001        =            lui $at, 0x1001
00400018  00300821        =            addu $at, $at, $s0
0040001C  90280008        =            lbu $t0, 8($at)
                         15          bnez    $t0, next
00400020  15000008        =            bne $t0, $zero, 0x400044
                         16          move    $a0, $s0
00400024  00102021        =            addu $a0, $zero, $s0
00400028  0C100019       17          jal     strike
                         18          li      $a0, ' '
0040002C  24040020        =            addiu $a0, $zero, 32
                         19          li      $v0, 11                 # Print a character.
00400030  2402000B        =            addiu $v0, $zero, 11
00400034  0000000C       20          syscall
                         21          move    $a0, $s0
00400038  00102021        =            addu $a0, $zero, $s0
                         22          li      $v0, 1                  # Print a number.
0040003C  24020001        =            addiu $v0, $zero, 1
00400040  0000000C       23          syscall
00400044  22100001       24  next:   addi    $s0, $s0, 1
                         25          blt     $s0, LIMIT, try
00400048  2A010032        =            slti $at, $s0, 50
0040004C  1420FFF1        =            bne $at, $zero, 0x400014
                         26          li      $a0, '\n'
00400050  2404000A        =            addiu $a0, $zero, 10
                         27          li      $v0, 11
00400054  2402000B        =            addiu $v0, $zero, 11
00400058  0000000C       28          syscall
                         29          li      $v0, 10                 # Exit.
0040005C  2402000A        =            addiu $v0, $zero, 10
00400060  0000000C       30          syscall
                         31
                         32  # Strike out the multiples of $a0, from its square upwards.
00400064  70844002       33  strike: mul     $t0, $a0, $a0
                         34          li      $t1, 1
00400068  24090001        =            addiu $t1, $zero, 1
                         35  again:  bge     $t0, LIMIT, done
0040006C  29010032        =            slti $at, $t0, 50
00400070  10200005        =            beq $at, $zero, 0x400088
smalpy 0.2.0                    primes.s                     12:00:00  Page  2
                                                             Sat Jan  2 2027

                         36          sb      $t1, struck($t0)
00400074  3C011001        =            lui $at, 0x1001
00400078  00280821        =            addu $at, $at, $t0
0040007C  A0290008        =            sb $t1, 8($at)
00400080  01044020       37          add     $t0, $t0, $a0
                         38          b       again
00400084  0401FFF9        =            bgez $zero, 0x40006c
00400088  03E00008       39  done:   jr      $ra
                    no errors
