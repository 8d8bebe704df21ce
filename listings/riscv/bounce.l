smalpy 0.2.0                    bounce.s                     12:00:00  Page  1
                                                             Sat Jan  2 2027

                          1  # smalpy: target=riscv
                          2  # Keep the ball in the air: A and D move the bat.
                          3  # Run it with --bitmap 256x256/8@0x10008000.
                          4  .eqv SCREEN,   0x10008000               # 32 rows of 32 words, each 0x00RRGGBB
                          5  .eqv KEYBOARD, 0xffff0000               # a word for "ready", then the key
                          6  .eqv BAT,      7                        # its width
                          7
                          8          .data
10010000  4D 69 73 73     9  lost:   .string "Missed! Hits: "
10010004  65 64 21 20
10010008  48 69 74 73
1001000C  3A 20 00
                         10
                         11          .text
                         12  main:   li      s0, 5                   # The ball is at (s0, s1),
00400000  00500413        =            addi s0, zero, 5
                         13          li      s1, 25
00400004  01900493        =            addi s1, zero, 25
                         14          li      s2, 1                   # and moves by (s2, s3).
00400008  00100913        =            addi s2, zero, 1
                         15          li      s3, -1
0040000C  FFF00993        =            addi s3, zero, -1
                         16          li      s4, 20                  # The bat's left end.
00400010  01400A13        =            addi s4, zero, 20
                         17          li      s5, 0                   # Hits.
00400014  00000A93        =            addi s5, zero, 0
                         18
                         19  frame:  li      a0, 0xffd040
00400018  00FFD537        =            lui a0, 0xffd
0040001C  04050513        =            addi a0, a0, 64
                         20          li      a1, 0x40a0ff
00400020  0040A5B7        =            lui a1, 1034
00400024  0FF58593        =            addi a1, a1, 255
00400028  0CC000EF       21          jal     paint
                         22          li      a0, 70
0040002C  04600513        =            addi a0, zero, 70
                         23          li      a7, 32                  # Sleep for a0 milliseconds.
00400030  02000893        =            addi a7, zero, 32
00400034  00000073       24          ecall
                         25          li      a0, 0                   # Painting in black rubs out.
00400038  00000513        =            addi a0, zero, 0
                         26          li      a1, 0
0040003C  00000593        =            addi a1, zero, 0
00400040  0B4000EF       27          jal     paint
                         28
                         29          li      t0, KEYBOARD
00400044  FFFF02B7        =            lui t0, 0xffff0
00400048  00028293        =            addi t0, t0, 0
0040004C  0002A303       30          lw      t1, 0(t0)
                         31          beqz    t1, fly
00400050  02030A63        =            beq t1, zero, 0x400084
00400054  0042A303       32          lw      t1, 4(t0)
                         33          li      t2, 'a'
00400058  06100393        =            addi t2, zero, 97
0040005C  00731463       34          bne     t1, t2, right
00400060  FFDA0A13       35          addi    s4, s4, -3
smalpy 0.2.0                    bounce.s                     12:00:00  Page  2
                                                             Sat Jan  2 2027

                         36  right:  li      t2, 'd'
00400064  06400393        =            addi t2, zero, 100
00400068  00731463       37          bne     t1, t2, limit
0040006C  003A0A13       38          addi    s4, s4, 3
                         39  limit:  bgez    s4, limit2
00400070  000A5463        =            bge s4, zero, 0x400078
                         40          li      s4, 0
00400074  00000A13        =            addi s4, zero, 0
                         41  limit2: li      t2, 25
00400078  01900393        =            addi t2, zero, 25
                         42          ble     s4, t2, fly
0040007C  0143D463        =            bge t2, s4, 0x400084
                         43          mv      s4, t2
00400080  00700A33        =            add s4, zero, t2
                         44
00400084  01240433       45  fly:    add     s0, s0, s2
00400088  013484B3       46          add     s1, s1, s3
0040008C  FFF40293       47          addi    t0, s0, -1              # One unsigned test finds either wall.
                         48          li      t1, 30
00400090  01E00313        =            addi t1, zero, 30
00400094  0062E463       49          bltu    t0, t1, height
                         50          neg     s2, s2
00400098  41200933        =            sub s2, zero, s2
                         51  height: beqz    s1, bounce
0040009C  00048C63        =            beq s1, zero, 0x4000b4
004000A0  F6649CE3       52          bne     s1, t1, frame
004000A4  414402B3       53          sub     t0, s0, s4              # The ball is just above the bat's row.
                         54          li      t1, BAT
004000A8  00700313        =            addi t1, zero, 7
004000AC  0062F863       55          bgeu    t0, t1, miss
004000B0  001A8A93       56          addi    s5, s5, 1
                         57  bounce: neg     s3, s3
004000B4  413009B3        =            sub s3, zero, s3
                         58          j       frame
004000B8  F61FF06F        =            jal zero, 0x400018
                         59
                         60  miss:   li      a0, 0xff4040
004000BC  00FF4537        =            lui a0, 0xff4
004000C0  04050513        =            addi a0, a0, 64
                         61          li      a1, 0x40a0ff
004000C4  0040A5B7        =            lui a1, 1034
004000C8  0FF58593        =            addi a1, a1, 255
004000CC  028000EF       62          jal     paint
                         63          la      a0, lost
004000D0  0FC10517        =            auipc a0, 0xfc10
004000D4  F3050513        =            addi a0, a0, -208
                         64          li      a7, 4                   # Print a string,
004000D8  00400893        =            addi a7, zero, 4
004000DC  00000073       65          ecall
                         66          mv      a0, s5
004000E0  01500533        =            add a0, zero, s5
                         67          li      a7, 1                   # and an integer.
004000E4  00100893        =            addi a7, zero, 1
004000E8  00000073       68          ecall
                         69          li      a7, 10                  # Exit.
004000EC  00A00893        =            addi a7, zero, 10
smalpy 0.2.0                    bounce.s                     12:00:00  Page  3
                                                             Sat Jan  2 2027

004000F0  00000073       70          ecall
                         71
                         72  # Paint the ball in the colour a0, and the bat in the colour a1.
                         73  paint:  li      t0, SCREEN
004000F4  100082B7        =            lui t0, 0x10008
004000F8  00028293        =            addi t0, t0, 0
004000FC  00549313       74          slli    t1, s1, 5
00400100  00830333       75          add     t1, t1, s0
00400104  00231313       76          slli    t1, t1, 2
00400108  00530333       77          add     t1, t1, t0
0040010C  00A32023       78          sw      a0, 0(t1)
00400110  3E0A0313       79          addi    t1, s4, 992             # The last row starts at word 31 * 32.
00400114  00231313       80          slli    t1, t1, 2
00400118  00530333       81          add     t1, t1, t0
                         82          li      t2, BAT
0040011C  00700393        =            addi t2, zero, 7
00400120  00B32023       83  stroke: sw      a1, 0(t1)
00400124  00430313       84          addi    t1, t1, 4
00400128  FFF38393       85          addi    t2, t2, -1
                         86          bnez    t2, stroke
0040012C  FE039AE3        =            bne t2, zero, 0x400120
                         87          ret
00400130  00008067        =            jalr zero, 0(ra)
                    no errors
