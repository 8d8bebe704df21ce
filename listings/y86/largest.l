smalpy 0.2.0                    largest.ys                   12:00:00  Page  1
                                                             Sat Jan  2 2027

                                        1  # Find the largest number in an array, and leave it in %rax.
                                        2          .pos    0
0000  30 F4 00 01 00 00 00 00 00 00     3          irmovq  stack, %rsp
000A  30 F7 68 00 00 00 00 00 00 00     4          irmovq  scores, %rdi
0014  30 F6 04 00 00 00 00 00 00 00     5          irmovq  $4, %rsi
001E  80 28 00 00 00 00 00 00 00        6          call    largest
0027  00                                7          halt
                                        8
                                        9  # The array starts at %rdi, and holds %rsi numbers. It must not be empty.
0028                                   10  largest:
0028  30 F8 08 00 00 00 00 00 00 00    11          irmovq  $8, %r8
0032  30 F9 01 00 00 00 00 00 00 00    12          irmovq  $1, %r9
003C  50 07 00 00 00 00 00 00 00 00    13          mrmovq  (%rdi), %rax
0046  50 27 00 00 00 00 00 00 00 00    14  next:   mrmovq  (%rdi), %rdx
0050  20 21                            15          rrmovq  %rdx, %rcx
0052  61 01                            16          subq    %rax, %rcx
0054  26 20                            17          cmovg   %rdx, %rax      # Keep the larger of the two.
0056  60 87                            18          addq    %r8, %rdi
0058  61 96                            19          subq    %r9, %rsi
005A  74 46 00 00 00 00 00 00 00       20          jne     next
0063  90                               21          ret
                                       22
0064  00 00 00 00                      23          .align  8
0068  11 00 00 00 00 00 00 00          24  scores: .quad   17
0070  D8 FF FF FF FF FF FF FF          25          .quad   -40
0078  5D 00 00 00 00 00 00 00          26          .quad   93
0080  3A 00 00 00 00 00 00 00          27          .quad   58
                                       28
                                       29          .pos    0x100
0100                                   30  stack:
                    no errors
