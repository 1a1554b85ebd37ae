//! Parser workarounds for PHP.

use crate::syntax::workarounds::{Workaround, replace_with_spaces};

pub const WORKAROUNDS: &[Workaround] = &[
    // A cast that discards a result.
    Workaround { pattern: r"(\(void\))\s*[\w$\\]", rewrite: replace_with_spaces },
    // An offset in braces, which PHP 7 allows.
    Workaround { pattern: r"\$\w+(?:->\w+)*(\{[\w$ +-]+\})", rewrite: |text| text.replace('{', "[").replace('}', "]") },
];

#[cfg(test)]
mod tests {
    use crate::syntax::Language;
    use crate::syntax::workarounds::assert_valid_syntax;

    #[test]
    fn current_syntax_parses() {
        let sources = [
            "<?php class A { public private(set) string $b { get => $this->b; set(string $c) { $this->b = $c; } } }",
            "<?php class A { const string B = 'b'; function __construct(final public protected(set) int $c) {} }",
            "<?php echo new A()->b(), A::{$c};",
            "<?php $a = $b |> trim(...) |> (fn($c) => $c); (void) f(); $d = clone($a, ['e' => 1]);",
            "<?php #[A] const B = static function () {};",
            "<?php $a = $b{0};",
            "\u{feff}<ul><?php switch ($a): ?>\n<?php case 1: ?><li><?= $a, $b ?></li><? endswitch ?></ul><?php ",
            "<?php $a = <<<B\n  ?> {$c[\"d\"]}\n  B; // e ?>\n<?xml version='1.0'?><?php ",
        ];
        assert_valid_syntax(Language::Php, &sources, "f(1 2));");
    }
}
