; Print the powers of two that fit in a byte.   smalpy: target=8080
	title	'Powers of two'
	maclib	bdos

	org	100h
start:	say	'Powers of two:'
	mvi	a,1
next:	push	psw
	call	hex
	mvi	e,' '
	system	conout
	pop	psw
	add	a		; double it, until the bit falls out
	jnc	next
	ret

; Print A as two hex digits.
hex:	push	psw
$+macro
	rept	4
	rrc
	endm
$-macro
	call	digit
	pop	psw
digit:	ani	0fh
	adi	90h ! daa ! aci 40h ! daa
	mov	e,a
	system	conout
	ret
	end	start
