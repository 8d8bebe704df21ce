; machine.h -- a small stack machine, described wholly in macros

        MACRO   PLAIN   NAME, =CODE     ; defines a one-byte instruction
          MACRO NAME
            B   CODE
          ENDMAC
        ENDMAC

        MACRO   WIDE    NAME, =CODE     ; defines one that takes an address
          MACRO NAME    WHERE
            B   CODE
            H   WHERE
          ENDMAC
        ENDMAC

        PLAIN   HALT,   #00
        PLAIN   DUP,    #01
        PLAIN   DROP,   #02
        PLAIN   ADD,    #03
        PLAIN   FETCH,  #04             ; replaces an address with its byte
        PLAIN   EMIT,   #05
        PLAIN   RETURN, #06
        WIDE    JUMP,   #10
        WIDE    JUMPZ,  #11
        WIDE    CALL,   #12
        WIDE    ADDRESS,#13             ; pushes an address
        WIDE    STORE,  #14

        MACRO   PUSH    =VALUE          ; picks the shorter form that fits
          IF    (VALUE >= -128) & (VALUE <= 127)
            B   #20, VALUE
          ELSE
            B   #21
            H   VALUE
          ENDIF
        ENDMAC
