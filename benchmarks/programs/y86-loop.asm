# 1,000,000 rounds, with a call, a load and a store in each. %rax ends as the sum of the counts.
        irmovq $0x800, %rsp
        irmovq $1000000, %rcx
        irmovq $1, %rdx
again:  call step
        subq %rdx, %rcx
        jne again
        halt
step:   mrmovq 8(%rsp), %rax
        addq %rcx, %rax
        rmmovq %rax, 8(%rsp)
        ret
