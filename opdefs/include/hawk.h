; hawk.h -- the Hawk's instructions and registers, with ALIGN and the bit tests

        CPU     "hawk"

; Moves up to a multiple of N, storing nothing.
        MACRO   ALIGN   =N
          .     =       . + (ABS(.) + N - 1 / N * N - ABS(.))
        ENDMAC

; BITTST leaves a bit in C or in N, and notes which for BBS and BBR.
_BIT_IN_C =     -1

        MACRO   BITTST  =REG, =BIT
_BIT_IN_C =     BIT < 16
          IF    (BIT < 0) ! (BIT > 31)
            ERROR a word has bits 0 to 31
          ELSEIF BIT < 16
            ADDSR R0, REG, BIT + 1
          ELSEIF BIT < 31
            MOVESL R0, REG, 31 - BIT
          ELSE
            TESTR REG
          ENDIF
        ENDMAC

        MACRO   BBS     TARGET
          IF    _BIT_IN_C
            BCS TARGET
          ELSE
            BNS TARGET
          ENDIF
        ENDMAC

        MACRO   BBR     TARGET
          IF    _BIT_IN_C
            BCR TARGET
          ELSE
            BNR TARGET
          ENDIF
        ENDMAC
