smalpy 0.2.0                    sort.s                       12:00:00  Page  1
                                                             Sat Jan  2 2027

                          1  # smalpy: target=riscv
                          2  # Sort an array of words by insertion, and print it.
                          3          .eqv    PRINT_NUMBER, 1
                          4          .eqv    EXIT, 10
                          5          .eqv    PRINT_CHARACTER, 11
                          6
                          7          .macro  service(%number)
                          8          li      a7, %number
                          9          ecall
                         10          .end_macro
                         11
                         12          .data
10010000  0000003A       13  scores: .word   58, -40, 93, 17, 0, 64
10010004  FFFFFFD8
10010008  0000005D
1001000C  00000011
10010010  00000000
10010014  00000040
10010018                 14  end:
                         15
                         16          .text
                         17          .globl  main
                         18  main:   la      s0, scores
00400000  0FC10417        =            auipc s0, 0xfc10
00400004  00040413        =            addi s0, s0, 0
                         19          la      s1, end
00400008  0FC10497        =            auipc s1, 0xfc10
0040000C  01048493        =            addi s1, s1, 16
                         20          mv      a0, s0
00400010  00800533        =            add a0, zero, s0
                         21          mv      a1, s1
00400014  009005B3        =            add a1, zero, s1
                         22          call    sort
00400018  00000317        =            auipc t1, 0
0040001C  030300E7        =            jalr ra, 48(t1)
00400020  00042503       23  print:  lw      a0, (s0)
                         24          service(PRINT_NUMBER)
00400024  00100893        =            addi a7, zero, 1
00400028  00000073        =            ecall
                         25          li      a0, '\n'
0040002C  00A00513        =            addi a0, zero, 10
                         26          service(PRINT_CHARACTER)
00400030  00B00893        =            addi a7, zero, 11
00400034  00000073        =            ecall
00400038  00440413       27          addi    s0, s0, 4
0040003C  FE9462E3       28          bltu    s0, s1, print
                         29          service(EXIT)
00400040  00A00893        =            addi a7, zero, 10
00400044  00000073        =            ecall
                         30
                         31  # Sort the words from a0 up to, but not including, a1.
                         32  sort:   mv      t0, a0
00400048  00A002B3        =            add t0, zero, a0
0040004C  00428293       33  next:   addi    t0, t0, 4
00400050  02B2F463       34          bgeu    t0, a1, done
00400054  0002A303       35          lw      t1, (t0)        # The words before this one are in order.
smalpy 0.2.0                    sort.s                       12:00:00  Page  2
                                                             Sat Jan  2 2027

                         36          mv      t2, t0
00400058  005003B3        =            add t2, zero, t0
0040005C  FFC3AE03       37  shift:  lw      t3, -4(t2)
                         38          ble     t3, t1, place
00400060  01C35863        =            bge t1, t3, 0x400070
00400064  01C3A023       39          sw      t3, (t2)
00400068  FFC38393       40          addi    t2, t2, -4
                         41          bgtu    t2, a0, shift
0040006C  FE7568E3        =            bltu a0, t2, 0x40005c
00400070  0063A023       42  place:  sw      t1, (t2)
                         43          j       next
00400074  FD9FF06F        =            jal zero, 0x40004c
                         44  done:   ret
00400078  00008067        =            jalr zero, 0(ra)
                    no errors
