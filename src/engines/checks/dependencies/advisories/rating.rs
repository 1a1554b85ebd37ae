//! The severity rating of an advisory.

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rating {
    Informational,
    Low,
    Moderate,
    High,
    Critical,
    Malicious,
}

impl Rating {
    pub fn from_name(name: &str) -> Option<Self> {
        Some(match name.trim().to_uppercase().as_str() {
            "LOW" => Self::Low,
            "MODERATE" | "MEDIUM" => Self::Moderate,
            "HIGH" => Self::High,
            "CRITICAL" => Self::Critical,
            _ => return None,
        })
    }

    /// Returns `None` unless `vector` is a complete CVSS 3 or CVSS 4 vector.
    pub fn from_cvss(vector: &str) -> Option<Self> {
        let severity = match vector.trim().parse::<cvss::v4::Vector>() {
            Ok(version_4) => version_4.score().severity(),
            Err(_) => vector.trim().parse().ok().filter(has_base_metrics)?.severity(),
        };
        Some(Self::from_name(severity.as_str()).unwrap_or(Self::Low))
    }
}

/// The CVSS 3 parser accepts a vector with missing base metrics, which then scores too low.
fn has_base_metrics(vector: &cvss::v3::Vector) -> bool {
    let has_exploitability = vector.av.is_some() && vector.ac.is_some() && vector.pr.is_some() && vector.ui.is_some();
    let has_impact = vector.s.is_some() && vector.c.is_some() && vector.i.is_some() && vector.a.is_some();
    has_exploitability && has_impact
}

#[cfg(test)]
mod tests {
    use super::Rating;

    #[test]
    fn rates_cvss_3_and_4_vectors() {
        for (vector, expected) in [
            ("CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H", Some(Rating::Critical)),
            ("CVSS:3.1/AV:L/AC:L/PR:L/UI:N/S:U/C:H/I:H/A:H", Some(Rating::High)),
            ("CVSS:3.0/AV:N/AC:L/PR:N/UI:R/S:C/C:L/I:L/A:N", Some(Rating::Moderate)),
            ("CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:N/I:N/A:N", Some(Rating::Low)),
            ("CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:H/VI:H/VA:H/SC:N/SI:N/SA:N", Some(Rating::Critical)),
            ("CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:N/VI:N/VA:H/SC:N/SI:N/SA:N", Some(Rating::High)),
            ("CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:L/VI:N/VA:N/SC:N/SI:N/SA:N", Some(Rating::Moderate)),
            ("CVSS:3.1/AV:N", None),
            ("CVSS:4.0/AV:N", None),
        ] {
            assert_eq!(Rating::from_cvss(vector), expected, "{vector}");
        }
    }
}
