# smalpy: target=mips
# Guess the number. The program reads lines from the console.
# Runs are repeatable, so the number is the same each time.
        .data
ask:    .asciiz "Your guess, from 1 to 100: "
low:    .asciiz "Too low.\n"
high:   .asciiz "Too high.\n"
right:  .asciiz "That's it!\n"

        .text
main:   li      $a0, 0
        li      $a1, 100
        li      $v0, 42                 # A random number below $a1.
        syscall
        addi    $s0, $a0, 1
try:    la      $a0, ask
        li      $v0, 4                  # Print a string.
        syscall
        li      $v0, 5                  # Read an integer.
        syscall
        move    $s1, $v0
        la      $a0, low
        blt     $s1, $s0, reply
        la      $a0, high
        bgt     $s1, $s0, reply
        la      $a0, right
reply:  li      $v0, 4
        syscall
        bne     $s1, $s0, try
        li      $v0, 10                 # Exit.
        syscall
