//! Reads pages, templates and components. Each syntax is data in `tribunal/languages/templates.yaml`.
//!
//! A template is translated to a program in a supported language, with each statement on the line of its tag. The
//! frontends and the checks then treat it like any other source file.

mod blocks;
mod brackets;
mod expression;
mod html;
mod scanner;
mod syntax;
mod translate;

pub use self::syntax::{TemplateSyntax, is_template};
pub use self::translate::extract_scripts;
pub use self::translate::{Output, OutputKind};
