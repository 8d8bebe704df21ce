; Count down from 9 under DOS.   smalpy: target=8088
        cpu 8086
        org 0x100

%define DOS 0x21

%macro service 1
        mov ah, %1
        int DOS
%endmacro

start:  mov cx, 9
.next:  mov bx, cx
        mov dl, [digits+bx]
        service 2
        loop .next
        mov dx, farewell
        service 9
        jmp finish

digits:
%assign n 0
%rep 10
        db '0' + n
%assign n n+1
%endrep
farewell:
        db ` lift off\r\n$`

finish: mov al, 0
        service 0x4c
