//! Compares versions by the rules of each ecosystem.

use std::cmp::Ordering;

use crate::engines::checks::dependencies::package::Ecosystem;

/// Compares by PEP 440 or SemVer where `ecosystem` uses them and both versions parse, and otherwise by components.
pub fn compare_versions(ecosystem: Ecosystem, left: &str, right: &str) -> Ordering {
    let [left, right] = [left, right].map(|version| version.trim().trim_start_matches('v'));
    let standard_order = match ecosystem {
        Ecosystem::Python => {
            let parse_version = |version: &str| version.parse::<pep440_rs::Version>().ok();
            parse_version(left).zip(parse_version(right)).map(|(left, right)| left.cmp(&right))
        }
        Ecosystem::Npm | Ecosystem::Cargo | Ecosystem::Go | Ecosystem::NuGet => {
            let parse_version = |version| semver::Version::parse(version).ok();
            parse_version(left).zip(parse_version(right)).map(|(left, right)| left.cmp_precedence(&right))
        }
        Ecosystem::Ruby | Ecosystem::Maven | Ecosystem::Composer => None,
    };
    standard_order.unwrap_or_else(|| {
        let [mut left, mut right] = [left, right].map(|version| split_components(ecosystem, version));
        let length = left.len().max(right.len());
        left.resize(length, VersionComponent::Release);
        right.resize(length, VersionComponent::Release);
        left.cmp(&right)
    })
}

/// One component of a version. The variants are in ascending order.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
enum VersionComponent {
    /// A qualifier that sorts before the release, such as `rc`.
    PreRelease(String),
    Release,
    /// A qualifier that sorts after the release, such as Maven's `sp`.
    PostRelease(String),
    Number(u64),
}

/// Splits `version` into runs of digits and of letters. Zeros before a qualifier or the end are dropped,
/// so `1.0-rc1` is `1-rc1`.
fn split_components(ecosystem: Ecosystem, version: &str) -> Vec<VersionComponent> {
    let version = version.to_lowercase();
    let classify_byte = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_alphabetic());
    let runs = version
        .as_bytes()
        .chunk_by(|left, right| classify_byte(left) == classify_byte(right))
        .filter(|run| run[0].is_ascii_alphanumeric());
    let mut components = Vec::new();
    for run in runs.map(String::from_utf8_lossy) {
        if let Ok(number) = run.parse() {
            components.push(VersionComponent::Number(number));
            continue;
        }
        let qualifier = match &*run {
            "p" | "pl" | "patch" if ecosystem == Ecosystem::Composer => VersionComponent::PostRelease("p".into()),
            word if ecosystem != Ecosystem::Maven => VersionComponent::PreRelease(word.into()),
            "final" | "ga" | "release" => continue,
            "alpha" | "a" | "beta" | "b" | "milestone" | "m" | "rc" | "snapshot" => {
                VersionComponent::PreRelease(run[..1].into())
            }
            "cr" => VersionComponent::PreRelease("r".into()),
            word => VersionComponent::PostRelease(word.into()),
        };
        trim_trailing_zeros(&mut components);
        components.push(qualifier);
    }
    trim_trailing_zeros(&mut components);
    components
}

fn trim_trailing_zeros(components: &mut Vec<VersionComponent>) {
    while components.pop_if(|last| *last == VersionComponent::Number(0)).is_some() {}
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn orders_versions_by_ecosystem_rules() {
        for (ecosystem, ascending_versions) in [
            (Ecosystem::Maven, "1-alpha1 1.0-beta2 1.0-M1 1.0.0-RC1 1.0-SNAPSHOT 1.0.Final 1.0-sp1 1.0.1 1.9 1.10"),
            (Ecosystem::Ruby, "1.0.0.beta1 1.0.rc2 1.0 1.0.0.1 1.10"),
            (Ecosystem::Python, "1.0.dev1 1.0a1 1.0rc1 1.0 1.0.post1 1.10 1!0.1"),
            (Ecosystem::Go, "v0.0.0-20200101000000-abc 0.0.0-20210101000000-abc v0.1.0 2.0.0+incompatible"),
            (Ecosystem::Npm, "1.0.0-2 1.0.0-10 1.0.0-beta 1.0.0 1.2 1.10.0"),
        ] {
            for pair in ascending_versions.split(' ').collect::<Vec<_>>().windows(2) {
                assert!(compare_versions(ecosystem, pair[0], pair[1]).is_lt(), "{pair:?}");
                assert!(compare_versions(ecosystem, pair[1], pair[0]).is_gt(), "{pair:?}");
            }
        }
        assert!(compare_versions(Ecosystem::Maven, "5.3.0.RELEASE", "5.3").is_eq());
    }
}
