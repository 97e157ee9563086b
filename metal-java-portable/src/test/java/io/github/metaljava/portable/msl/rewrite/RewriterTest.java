package io.github.metaljava.portable.msl.rewrite;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.internal.msl.MslVersion;
import io.github.metaljava.internal.spi.CompileFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.Timeout.ThreadMode;

class RewriterTest {
    private static final List<String> WORDS = List.of("""
            constant int c [[ function_constant ( 0 ) ]] ; uint i [[ thread_position_in_grid ]] ;
            namespace n { template < typename T , uint N > struct S : B < T > { public : T a [ N ] , b ;
            S ( ) thread = default ; S ( int v ) constant : b { v } { } S ( int v ) ; ~ S ( ) device { }
            device S & operator = ( const thread S & ) device = default ; operator int ( ) const device { return b ; }
            int operator ( ) ( vec < T , N > v = 1 ) { return [ = ] { return this -> b ; } ( ) ; } } ; }
            template < typename T > struct K < thread T & > { } ; struct R { device int * p [[ buffer ( 0 ) ]] ; } ;
            vertex float4 v ( ) { } typedef threadgroup float Tile [ 2 ] ;
            kernel void k ( R r , coherent ( device ) device int q [ 4 ] , uint o [[ grid_origin ]] ) {
            threadgroup S s [ 2 ] = { } , t ; Tile u ; f ( "text" ) . xyz . xy [ 0 ] += 1.0h ; }""".split("\\s+"));

    /** Clang reports what is wrong with such text, so it has to get that far. */
    @Test
    @Timeout(value = 60, threadMode = ThreadMode.SEPARATE_THREAD)
    void brokenSourceIsRewrittenOrRefusedButNeverThrowsOrHangs() {
        Random random = new Random(6);
        int rewritten = 0;
        for (int round = 0; round < 500; round++) {
            List<String> words = new ArrayList<>(WORDS);
            for (int edits = random.nextInt(6); edits >= 0; edits--) {
                int place = random.nextInt(words.size());
                switch (random.nextInt(8)) {
                    case 0 -> words.subList(place + 1, words.size()).clear();
                    case 1, 2, 3 -> words.set(place, "");
                    default -> words.add(place, WORDS.get(random.nextInt(WORDS.size())));
                }
            }
            String source = String.join(" ", words).replace(" <", "<");
            try {
                Rewriter.rewrite(source, new MslVersion(3, 2), Set.of());
                rewritten++;
            } catch (CompileFailure refused) {
                assertTrue(refused.getMessage().contains(": error: "), source);
            } catch (RuntimeException e) {
                throw new AssertionError(source, e);
            }
        }
        assertTrue(rewritten > 0);
    }
}
