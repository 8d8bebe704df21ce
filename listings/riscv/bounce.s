# smalpy: target=riscv
# Keep the ball in the air: A and D move the bat.
# Run it with --bitmap 256x256/8@0x10008000.
.eqv SCREEN,   0x10008000               # 32 rows of 32 words, each 0x00RRGGBB
.eqv KEYBOARD, 0xffff0000               # a word for "ready", then the key
.eqv BAT,      7                        # its width

        .data
lost:   .string "Missed! Hits: "

        .text
main:   li      s0, 5                   # The ball is at (s0, s1),
        li      s1, 25
        li      s2, 1                   # and moves by (s2, s3).
        li      s3, -1
        li      s4, 20                  # The bat's left end.
        li      s5, 0                   # Hits.

frame:  li      a0, 0xffd040
        li      a1, 0x40a0ff
        jal     paint
        li      a0, 70
        li      a7, 32                  # Sleep for a0 milliseconds.
        ecall
        li      a0, 0                   # Painting in black rubs out.
        li      a1, 0
        jal     paint

        li      t0, KEYBOARD
        lw      t1, 0(t0)
        beqz    t1, fly
        lw      t1, 4(t0)
        li      t2, 'a'
        bne     t1, t2, right
        addi    s4, s4, -3
right:  li      t2, 'd'
        bne     t1, t2, limit
        addi    s4, s4, 3
limit:  bgez    s4, limit2
        li      s4, 0
limit2: li      t2, 25
        ble     s4, t2, fly
        mv      s4, t2

fly:    add     s0, s0, s2
        add     s1, s1, s3
        addi    t0, s0, -1              # One unsigned test finds either wall.
        li      t1, 30
        bltu    t0, t1, height
        neg     s2, s2
height: beqz    s1, bounce
        bne     s1, t1, frame
        sub     t0, s0, s4              # The ball is just above the bat's row.
        li      t1, BAT
        bgeu    t0, t1, miss
        addi    s5, s5, 1
bounce: neg     s3, s3
        j       frame

miss:   li      a0, 0xff4040
        li      a1, 0x40a0ff
        jal     paint
        la      a0, lost
        li      a7, 4                   # Print a string,
        ecall
        mv      a0, s5
        li      a7, 1                   # and an integer.
        ecall
        li      a7, 10                  # Exit.
        ecall

# Paint the ball in the colour a0, and the bat in the colour a1.
paint:  li      t0, SCREEN
        slli    t1, s1, 5
        add     t1, t1, s0
        slli    t1, t1, 2
        add     t1, t1, t0
        sw      a0, 0(t1)
        addi    t1, s4, 992             # The last row starts at word 31 * 32.
        slli    t1, t1, 2
        add     t1, t1, t0
        li      t2, BAT
stroke: sw      a1, 0(t1)
        addi    t1, t1, 4
        addi    t2, t2, -1
        bnez    t2, stroke
        ret
