<?xml version="1.0" encoding="utf-8"?>
<!-- web/public/favicon.svg, inside the part of an adaptive icon that no mask cuts. -->
<vector xmlns:android="http://schemas.android.com/apk/res/android"
    android:width="108dp" android:height="108dp" android:viewportWidth="80" android:viewportHeight="80">
    <group android:translateX="24" android:translateY="24">
        <path android:fillColor="#0B7570" android:pathData="M10,2h12a9,9 0,0 1,9 9v8a9,9 0,0 1,-9 9H10.5l-6.9,3.2A1.8,1.8 0,0 1,1 29.6V11a9,9 0,0 1,9 -9Z" />
        <path android:fillColor="#FFFFFF" android:pathData="M6.5,15a4.2,4.2 0,1 0,8.4 0a4.2,4.2 0,1 0,-8.4 0Z" />
        <path android:fillColor="#FFC15E" android:pathData="M19.6,11h3.6a2.2,2.2 0,0 1,2.2 2.2v3.6a2.2,2.2 0,0 1,-2.2 2.2h-3.6a2.2,2.2 0,0 1,-2.2 -2.2v-3.6a2.2,2.2 0,0 1,2.2 -2.2Z" />
    </group>
</vector>
