; Read a character and print it as a capital.
	maclib	cpm
	org	100h
	mvi	c,conin
	call	bdos
	call	upper
	mov	e,a
	mvi	c,conout
	jmp	bdos

upper:	ani	5fh
	rett
