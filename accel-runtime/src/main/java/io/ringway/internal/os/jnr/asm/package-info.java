/** Makes no native call. It is here because only this package sees the ASM that jnr brings. */
@NullMarked
package io.ringway.internal.os.jnr.asm;

import org.jspecify.annotations.NullMarked;
