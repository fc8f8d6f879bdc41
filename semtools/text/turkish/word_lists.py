"""Common Turkish words whose lemma no rule can tell. The lists are model-written."""

# Nouns that look like forms of a verb or of a shorter noun. Each gathers its own declension.
NOUNS = """açıklama aksama anlaşma arama araştırma atama aydınlatma ayaklanma birleşme beslenme
    boşanma buluşma büyüme çalışma çarpışma çatışma dalgalanma dayanışma değerlendirme deneme
    düzeltme düzenleme eleme gecikme gelişme genelleme görüşme güncelleme haberleşme harcama
    hesaplama ilerleme inceleme işletme kalkınma kamulaştırma kanama karşılaşma kısaltma kısıtlama
    konaklama konuşma koruma kovuşturma kutlama oylama ödeme önerme özelleştirme patlama pazarlama
    planlama savunma sınırlama sıralama soruşturma sözleşme suçlama tartışma tutuklama ulaştırma
    uygulama uzlaşma yapılanma yargılama yarışma yazışma yüzme zehirlenme yüzde"""

# Their own lemmas: particles and postpositions.
_WHOLE = """elde ise idi imiş iken hakkında tarafından yüzden yüzünden onlarca içişleri dışişleri
    işte"""

# Names that are far commoner than the inflected word of the same spelling.
_NAMES = """aslı barbara benzema beylerbeyi biden burma carla cayman dalaman dağlıca dersim eker
    ellen esenler fortuna fulden gazali göktaş göreme gülden gülse hama haneke hariri havana helin
    karen kurtulmuş lada massa mata michelin miranda montana nadine nevada obama platini soyuz
    sürmeli süzer türkeri zuma ölüdeniz"""

# Compounds that end in a possessive, which their plural and their derivatives do without.
COMPOUNDS = """akşamüstü anaokulu atasözü balayı basımevi bilinçaltı birbiri cemevi cezaevi
    cumhurbaşkanı demiryolu dereotu doğumevi elebaşı gökyüzü göktaşı gözaltı gözdağı gözlemevi
    gözyaşı güvenoyu haftasonu halkevi halkoyu hanehalkı havaalanı havalimanı havayolu hepsi
    huzurevi insanoğlu işadamı işbirliği işgücü işyeri kafatası kamuoyu karayolu kartopu kitabevi
    konukevi köpekbalığı malvarlığı milletvekili modaevi orduevi öğretmenevi semizotu soyadı
    yayınevi yeraltı yeryüzü yılbaşı yıldönümü yurtdışı yurtiçi zeytinyağı"""

# Verbs that look like passives, but mean something else: `katıl`, join, is not `kat`, add.
VERBS = ("ayrıl", "katıl", "sıkıl", "üzül", "yorul")

# Passives that are spelled like a noun: `alın` is the forehead, but `alınan` is a form of `al`.
PASSIVES = {"alın": "al"}

# Stems that only inflection shows.
OBLIQUE_STEMS = {"bun": "bu", "şun": "şu", "onlar": "o", "suy": "su"}

IRREGULAR = {
    "bana": "ben",
    "sana": "sen",
    "seni": "sen",
    "deyip": "de",
    "geleni": "gel",
    "saçı": "saç",
    **dict.fromkeys(["ona", "onu", "onun", "onda", "ondan", "onunla"], "o"),
    **{word: word for word in f"{_WHOLE} {_NAMES}".split()},
}

# Far more often a form of a shorter word than the dictionary's rare headword of that spelling.
INFLECTED = """ağı akla alacak alındı amaçla aya bakın bende bıçakla bilir boşa bulan buna çeker
    çıktı der dile duyar düşünür eder edin edip ele eti gaza girdi görmüş göze hakkı hale halka içim
    inanır işe kalan kana kurula kurulu okumuş okuyan olabilir olmaz olmuş olur ona oranla oyla
    ölmüş peşinde puanla seçilmiş testi tipi tura vardır verdi yerin yıldır"""

# The lists from here on were added by lemma rules 4.

MORE_NOUNS = "çıkarım düğme erken ivme kurulum nere"

_MORE_NAMES = """akaretler akatlar alara alyona andırın asala assam batasuna benin buhara celine
    çaldıran çelen çukurcuma deren devlin doka döne eğirdir emile eriksen ersek fendi feriye gever
    gürdeniz hafsa halle hanifi haniye havsa hazreti helene jimi juliana karabağlar karaveli
    karayipler karsan kassam kayla kepler koçman kovancılar levine leydi life magazine mahmutlar
    mariana marta matta meteora mobile monta pedersen piri platon ramla ren rene residence reyhaniye
    rotana sabine sabra sağmalcılar sarıveliler satman sayışman sistin sultaniye süzen şandır tursun
    üresin vadim vezneciler vitesse"""

MORE_COMPOUNDS = """aybaşı başsağlığı buzdolabı denizaltı denizatı hahambaşı hanımeli ipucu kuşdili
    oybirliği oyçokluğu tutukevi zamanaşımı"""

MORE_OBLIQUE_STEMS = {"buzdolap": "buzdolabı", "ipuç": "ipucu"}

# Verbs whose stem could be a form of another word: `benze` of `beniz`.
_MORE_VERBS = """ayır belgelendir benze bulandır cesaretlendir dolandır uğra uyandır yapılandır"""

MORE_IRREGULAR = {
    **dict.fromkeys(["odur", "oydu", "oymuş", "ondaki", "ondadır", "ondandır", "onadır"], "o"),
    **dict.fromkeys(["onlardır", "onlardı", "onlarsa", "onlardandır", "onlaradır", "onundur"], "o"),
    **dict.fromkeys(["benimki", "bendim", "bense"], "ben"),
    **dict.fromkeys(["değilmiş", "değildir", "değildi", "değilse"], "değil"),
    **dict.fromkeys(["iseler", "iseniz", "isen", "isem"], "ise"),
    **dict.fromkeys(["idiler", "idim", "idik", "idiyse"], "idi"),
    **dict.fromkeys(["alınmış", "alınmıştır", "alınmıştı", "alınsa", "alınsın"], "al"),
    "atandı": "ata",
    "bizimki": "biz",
    "kürdün": "kürt",
    "kimler": "kim",
    "çıkardı": "çıkar",
    "deyince": "de",
    "doya": "doy",
    "içinse": "için",
    "kurulunca": "kurul",
    **{word: word for word in f"{_MORE_NAMES} {_MORE_VERBS}".split()},
}
