; A row of stars, in ASSEMBLE's syntax.   smalpy: target=8088-assemble
DOS = 21
WIDTH = 10 + 4
        JMP %START              ; a forward reference, so a NOP follows
ROW     .DB '.' R%WIDTH
        .DB D,A,'$'

START   MOV BX,0
FILL    MOV [BX+%ROW]B,2A
        ADD BX,2
        CMP BX,%WIDTH
        JB %FILL
        MOV DX,%ROW
        MOV AH,9
        INT %DOS
        INT 20
