; exceptions.h -- exception handlers for the Hawk
; An exception is a 4-byte COMMON that points to the newest of its handler records.

EXHAND  =       0               ; the handler's address
EXAR    =       4               ; the R2 to restore for it
EXOLD   =       8               ; the record before this one
EXSIZE  =       12

; Fills in the record at R2+OFFSET and makes it the newest. Changes R1 and R3.
        MACRO   EXINSTALL VARIABLE, =OFFSET, HANDLER
          LEA   R1, HANDLER
          STORE R1, R2, OFFSET + EXHAND
          STORE R2, R2, OFFSET + EXAR
          LIL   R1, VARIABLE
          LOADS R3, R1
          STORE R3, R2, OFFSET + EXOLD
          LEA   R3, R2, OFFSET
          STORES R3, R1
        ENDMAC

; Puts back the record that came before the one at R2+OFFSET. Changes R1 and R3.
        MACRO   EXREMOVE VARIABLE, =OFFSET
          LOAD  R3, R2, OFFSET + EXOLD
          LIL   R1, VARIABLE
          STORES R3, R1
        ENDMAC
