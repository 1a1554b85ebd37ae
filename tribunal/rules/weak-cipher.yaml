summary: Data is encrypted with a broken cipher or mode.
persona: security
category: security
severity: MAJOR
confidence: 0.7
cwe: CWE-327
explanation: >
  DES, Triple DES, RC2, RC4 and Blowfish have keys or blocks that are too short, and ECB mode reveals which plaintext
  blocks are equal. In Java, `AES` without a mode defaults to ECB.
fix: Use AES-GCM or ChaCha20-Poly1305.
flow:
  message: "{sink} selects a broken cipher or mode."
  sinks:
    - calls: Cipher.getInstance createCipher createCipheriv OpenSSL.Cipher.new
      with: ^(des|desede|tripledes|rc2|rc4|arcfour|blowfish|bf)\b|^aes[-_\d]*([-/]ecb|,|$)
    - calls: >
        DES|DES3|ARC2|ARC4|Blowfish.new algorithms.TripleDES|ARC4|Blowfish modes.ECB des.NewCipher|NewTripleDESCipher
        rc4.NewCipher CryptoJS.DES|TripleDES|RC4.encrypt Des|TdesEde3|Rc4.new|new_from_slice
    - calls: AES.new
      with: MODE_ECB
examples:
  fires:
    - head:
        Vault.java: |
          class Vault {
            Cipher cipher() throws Exception {
              return Cipher.getInstance("DES/CBC/PKCS5Padding");
            }
          }
  silent:
    - head:
        Vault.java: |
          class Vault {
            Cipher cipher(boolean wrap) throws Exception {
              return wrap ? Cipher.getInstance("RSA/ECB/OAEPPadding") : Cipher.getInstance("AES/GCM/NoPadding");
            }
          }
